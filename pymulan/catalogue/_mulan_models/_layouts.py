"""The classes that are read, with their fields in Mulan at commit 43f6389 and Weka 3.9.7.

A field that is not listed here might change the predictions, so its class is refused.
"""

FIELDS_OF = {
    name: frozenset(fields.split())
    for name, fields in {
        "mulan.classifier.MultiLabelLearnerBase": """
            isDebug isModelInitialized numLabels featureIndices labelIndices labelNames
        """,
        "mulan.classifier.lazy.MLkNN": """
            smooth CondNProbabilities CondProbabilities PriorNProbabilities PriorProbabilities
        """,
        "mulan.classifier.lazy.MultiLabelKNN": "distanceWeighting numOfNeighbors dfunc lnn train",
        "mulan.classifier.meta.MultiLabelMetaLearner": "baseLearner",
        "mulan.classifier.meta.RAkEL": """
            numOfModels seed sizeOfSubset threshold absoluteIndicesToRemove classIndicesPerSubset
            combinations lengthVotes lengthVotesIncremental remove rnd subsetClassifiers sumVotes
            sumVotesIncremental
        """,
        "mulan.classifier.transformation.BinaryRelevance": "brt correspondence ensemble",
        "mulan.classifier.transformation.ClassifierChain": "chain ensemble",
        "mulan.classifier.transformation.LabelPowerset": """
            confidenceCalculationMethod makePredictionsBasedOnConfidences threshold Rand
            transformation
        """,
        "mulan.classifier.transformation.TransformationBasedMultiLabelLearner": "baseClassifier",
        "mulan.transformations.BinaryRelevanceTransformation": """
            isContainBianry isContainNumeric addBinary addNumeric data remove shellBinary
            shellNumeric
        """,
        "mulan.transformations.LabelPowersetTransformation": "transformedFormat",
        "weka.classifiers.AbstractClassifier": """
            m_Debug m_DoNotCheckCapabilities m_numDecimalPlaces m_BatchSize
        """,
        "weka.classifiers.RandomizableSingleClassifierEnhancer": "m_Seed",
        "weka.classifiers.SingleClassifierEnhancer": "m_Classifier",
        "weka.classifiers.bayes.NaiveBayes": """
            m_NumClasses m_UseDiscretization m_UseKernelEstimator m_displayModelInOldFormat
            m_ClassDistribution m_Disc m_Distributions m_Instances
        """,
        "weka.classifiers.functions.Logistic": """
            m_ClassIndex m_LL m_MaxIts m_NumClasses m_NumPredictors m_Ridge
            m_doNotStandardizeAttributes m_numModels m_useConjugateGradientDescent m_AttFilter
            m_Data m_NominalToBinary m_Par m_ReplaceMissingValues m_structure
        """,
        "weka.classifiers.functions.SMO": """
            m_C m_KernelIsLinear m_checksTurnedOff m_classIndex m_eps m_filterType
            m_fitCalibratorModels m_numFolds m_randomSeed m_tol m_Filter m_Missing m_NominalToBinary
            m_calibrator m_classAttribute m_classifiers m_kernel
        """,
        "weka.classifiers.functions.SMO$BinarySMO": """
            m_b m_bLow m_bUp m_iLow m_iUp m_nCacheHits m_nEvals m_sumOfWeights m_I0 m_I1 m_I2 m_I3
            m_I4 m_alpha m_calibrationDataHeader m_calibrator m_class m_data m_errors m_kernel
            m_sparseIndices m_sparseWeights m_supportVectors m_weights this$0
        """,
        "weka.classifiers.functions.supportVector.CachedKernel": """
            m_cacheHits m_cacheSize m_cacheSlots m_kernelEvals m_numInsts m_kernelMatrix m_keys
            m_storage
        """,
        "weka.classifiers.functions.supportVector.Kernel": """
            m_ChecksTurnedOff m_Debug m_DoNotCheckCapabilities m_data
        """,
        "weka.classifiers.functions.supportVector.PolyKernel": "m_exponent m_lowerOrder",
        "weka.classifiers.functions.supportVector.RBFKernel": "m_gamma m_kernelPrecalc",
        "weka.classifiers.functions.supportVector.SMOset": """
            m_first m_number m_indicators m_next m_previous
        """,
        "weka.classifiers.meta.FilteredClassifier": """
            m_DoNotCheckForModifiedClassAttribute m_Filter m_FilteredInstances m_ReorderFiltered
            m_ReorderOriginal
        """,
        "weka.classifiers.trees.J48": """
            m_CF m_Seed m_binarySplits m_collapseTree m_doNotMakeSplitPointActualValue m_minNumObj
            m_noCleanup m_numFolds m_reducedErrorPruning m_subtreeRaising m_unpruned m_useLaplace
            m_useMDLcorrection m_root
        """,
        "weka.classifiers.trees.j48.BinC45Split": """
            m_attIndex m_gainRatio m_infoGain m_minNoObj m_splitPoint m_sumOfWeights
            m_useMDLcorrection
        """,
        "weka.classifiers.trees.j48.C45PruneableClassifierTree": """
            m_CF m_cleanup m_collapseTheTree m_pruneTheTree m_subtreeRaising
        """,
        "weka.classifiers.trees.j48.C45Split": """
            m_attIndex m_complexityIndex m_gainRatio m_index m_infoGain m_minNoObj m_splitPoint
            m_sumOfWeights m_useMDLcorrection
        """,
        "weka.classifiers.trees.j48.ClassifierSplitModel": "m_numSubsets m_distribution",
        "weka.classifiers.trees.j48.ClassifierTree": """
            m_id m_isEmpty m_isLeaf m_localModel m_sons m_test m_toSelectModel m_train
        """,
        "weka.classifiers.trees.j48.Distribution": "totaL m_perBag m_perClass m_perClassPerBag",
        "weka.classifiers.trees.j48.NoSplit": "",
        "weka.core.AbstractInstance": "m_Weight m_AttValues m_Dataset",
        "weka.core.Attribute": """
            m_Index m_Type m_Weight m_AttributeInfo m_AttributeMetaInfo m_Name
        """,
        "weka.core.BinarySparseInstance": "",
        "weka.core.DateAttributeInfo": "m_DateFormat",
        "weka.core.DenseInstance": "",
        "weka.core.EuclideanDistance": "",
        "weka.core.Instances": """
            m_ClassIndex m_Lines m_Attributes m_Instances m_NamesToAttributeIndices m_RelationName
        """,
        "weka.core.NominalAttributeInfo": "m_Hashtable m_Values",
        "weka.core.NormalizableDistance": """
            m_DontNormalize m_Validated m_ActiveIndices m_AttributeIndices m_Data m_Ranges
        """,
        "weka.core.SerializedObject": "m_isCompressed m_isJython m_storedObjectArray",
        "weka.core.SparseInstance": "m_NumAttributes m_Indices",
        "weka.estimators.DiscreteEstimator": "m_FPrior m_SumOfCounts m_Counts",
        "weka.estimators.Estimator": """
            m_Debug m_DoNotCheckCapabilities m_classValueIndex m_noClass
        """,
        "weka.estimators.KernelEstimator": """
            m_AllWeightsOne m_NumValues m_Precision m_StandardDev m_SumOfWeights m_Values m_Weights
        """,
        "weka.estimators.NormalEstimator": """
            m_Mean m_Precision m_StandardDev m_SumOfValues m_SumOfValuesSq m_SumOfWeights
        """,
        "weka.filters.Filter": """
            m_Debug m_DoNotCheckCapabilities m_FirstBatchDone m_NewBatch m_InputFormat
            m_InputRelAtts m_InputStringAtts m_OutputFormat m_OutputQueue m_OutputRelAtts
            m_OutputStringAtts
        """,
        "weka.filters.supervised.attribute.Discretize": """
            m_BinRangePrecision m_MakeBinary m_SpreadAttributeWeight m_UseBetterEncoding
            m_UseBinNumbers m_UseKononenko m_CutPoints m_DiscretizeCols
        """,
        "weka.filters.unsupervised.attribute.Normalize": """
            m_Scale m_Translation m_MaxArray m_MinArray
        """,
        "weka.filters.unsupervised.attribute.PotentialClassIgnorer": "m_ClassIndex m_IgnoreClass",
        "weka.filters.unsupervised.attribute.ReplaceMissingValues": "m_ModesAndMeans",
        "weka.filters.unsupervised.attribute.Standardize": "m_Means m_StdDevs",
    }.items()
}
